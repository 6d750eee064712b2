"""Installs the wheel in a fresh virtual environment outside the checkout, and uses it there."""

import importlib.util
import os
import pathlib
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
import venv

HERE = pathlib.Path(__file__).resolve().parent
ROOT = HERE.parents[2]

MAIN_JOB = """
import sqlite3, flatsift
db = sqlite3.connect("shop.db")
flatsift.load(db)
db.execute("CREATE VIRTUAL TABLE temp.t USING flatfile(filename = 'orders.txt', types = 'qty INTEGER')")
db.execute("CREATE TABLE clean AS SELECT * FROM t WHERE _error IS NULL")
print(db.execute("SELECT _line FROM t WHERE _error IS NOT NULL").fetchall())
try:
    db.execute("SELECT load_extension(?)", [flatsift.path()])
except sqlite3.Error as error:
    print(error)
"""

NOT_UTF8 = r"""
import pathlib, sqlite3, flatsift
pathlib.Path("mixed.csv").write_bytes(b"id,name\n1,Zo\xc3\xab\n2,Zo\xeb\n")
db = sqlite3.connect(":memory:")
flatsift.load(db)
db.execute("CREATE VIRTUAL TABLE t USING flatfile(filename = 'mixed.csv', id INT, name TEXT)")
good, bad = [raw for raw, in db.execute("SELECT _raw FROM t")]
print(ascii([good, bad]))
print(ascii(db.execute("SELECT * FROM t(?)", [bad.decode("latin-1")]).fetchall()))

own = sqlite3.connect(":memory:")
own.text_factory = bytes
flatsift.load(own)
print(own.execute("SELECT 'a'").fetchone())
"""


class Wheel(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = pathlib.Path(scratch.name)
        wheel = subprocess.check_output([sys.executable, HERE / "build_wheel.py", cls.folder], text=True).strip()
        venv.create(cls.folder / "venv", with_pip=True, system_site_packages=True)  # for pandas
        shutil.copytree(ROOT / "testdata", cls.folder / "testdata")
        shutil.copy(ROOT / "testdata" / "orders.txt", cls.folder)
        cls.run_there("pip", "install", "--no-index", wheel)

    @classmethod
    def run_there(cls, *command):
        environment = {**os.environ, "PATH": str(cls.folder / "venv" / "bin")}
        return subprocess.check_output(command, cwd=cls.folder, env=environment, text=True)

    def test_python_loads_a_file_and_the_command_reads_the_result(self):
        self.assertEqual(self.run_there("python", "-c", MAIN_JOB), "[(3,), (5,), (7,)]\nnot authorized\n")
        count = self.run_there("flatsift", "--db", "shop.db", "--format", "csv", "-c", "SELECT count(*) AS n FROM clean")
        self.assertEqual(count.split(), ["n", "4"])

    def test_a_line_that_is_not_utf8_comes_as_bytes_and_can_be_mended(self):
        lines = self.run_there("python", "-c", NOT_UTF8).splitlines()
        self.assertEqual(lines, [r"['1,Zo\xeb', b'2,Zo\xeb']", r"[(2, 'Zo\xeb')]", "(b'a',)"])

    @unittest.skipUnless(importlib.util.find_spec("pandas"), "needs pandas")
    def test_the_example_of_the_manual(self):
        page = (ROOT / "docs" / "extension.md").read_text(encoding="utf-8")
        program, output = re.search(r"```python\n(.*?)```\s+```text\n(.*?)```", page, re.DOTALL).groups()
        self.assertEqual(self.run_there("python", "-c", program), output)


if __name__ == "__main__":
    unittest.main()
