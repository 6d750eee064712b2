"""Usage: hosts.py LIBRARY. Checks that the extension never hangs or harms the process that loads it."""

import concurrent.futures
import contextlib
import ctypes
import os
import pathlib
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
import unittest

LIBRARY = sys.argv.pop(1)
PATIENCE = 60  # seconds after which something is taken to hang
ROWS = 100_000


def connect():
    db = sqlite3.connect(":memory:", check_same_thread=False)
    db.enable_load_extension(True)
    db.load_extension(LIBRARY)
    return db


def create(path):
    return f"CREATE VIRTUAL TABLE t USING flatfile(filename = '{path}', header = no, delimiter = ',', id INTEGER, day DATE)"


class Host(unittest.TestCase):
    def setUp(self):
        signal.alarm(PATIENCE)
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = pathlib.Path(scratch.name)
        self.file = self.folder / "t.csv"
        self.file.write_text("".join(f"{i},2024-01-31\n" for i in range(ROWS)))

    def table(self, path=None):
        db = connect()
        self.addCleanup(db.close)
        db.execute(create(path or self.file))
        return db

    def silent_pipe(self, lines):
        """Return a pipe that gives some lines, and then neither ends nor gives more."""
        path = self.folder / "pipe"
        os.mkfifo(path)
        pipe = open(os.open(path, os.O_RDWR), "wb", buffering=0)
        self.addCleanup(pipe.close)
        threading.Thread(target=pipe.write, args=[b"1,2024-01-31\n" * lines], daemon=True).start()
        return path

    @contextlib.contextmanager
    def interrupted(self, db):
        """Expect an interrupt to end the body. It is repeated, since SQLite forgets one that comes too early."""
        done = threading.Event()

        def keep_interrupting():
            while not done.wait(0.2):
                db.interrupt()

        thread = threading.Thread(target=keep_interrupting)
        thread.start()
        try:
            with self.assertRaisesRegex(sqlite3.OperationalError, "interrupt"):
                yield
        finally:
            done.set()
            thread.join()

    def test_an_interrupt_stops_work_that_gives_sqlite_no_row(self):
        db = self.table(self.silent_pipe(1_000_000))
        for sql in ["SELECT * FROM t WHERE id = 2", "SELECT * FROM t ORDER BY day DESC, id"]:
            with self.subTest(sql), self.interrupted(db):
                db.execute(sql).fetchall()
        self.assertEqual(db.execute("SELECT id FROM t LIMIT 1").fetchall(), [(1,)])

    def test_an_interrupt_stops_a_create_that_waits(self):
        db = connect()
        self.addCleanup(db.close)
        with self.interrupted(db):
            db.execute(create(self.silent_pipe(0)))

    def test_threads_with_their_own_connections_and_a_shared_one(self):
        shared = self.table()

        def work(number):
            db = shared if number % 2 else self.table()
            sql = f"SELECT count(*), {number} FROM t a JOIN t b ON a.id = b.id + 1 WHERE a.day = '2024-01-31 00:00' AND a.id < 2000 AND b.id < 2000"
            return db.execute(sql).fetchone()

        with concurrent.futures.ThreadPoolExecutor(8) as pool:
            self.assertEqual(list(pool.map(work, range(16))), [(1999, number) for number in range(16)])

    def test_loading_again_leaves_a_running_query_alone(self):
        db = self.table()
        rows = db.execute("SELECT id FROM t")
        db.load_extension(LIBRARY)
        db.execute("SELECT load_extension(?)", [LIBRARY])
        self.assertEqual(len(rows.fetchall()), ROWS)

    def test_skipped_lines_are_known_after_loading_again(self):
        self.file.write_text("1,2024-01-31\n\n2,2024-01-31\n")
        db = self.table()
        db.load_extension(LIBRARY)
        self.assertEqual(db.execute("SELECT count(*) FROM flatfile_skipped('t')").fetchall(), [(1,)])

    def test_loading_after_the_last_connection_has_closed(self):
        for _ in range(50):
            db = self.table()
            self.assertEqual(db.execute("SELECT id FROM t LIMIT 1").fetchall(), [(0,)])
            db.close()

    def test_a_forked_child_gets_errors_and_can_close_what_it_inherits(self):
        db = self.table()
        started = db.execute("SELECT id FROM t")
        child = os.fork()
        if child == 0:
            signal.alarm(PATIENCE)
            try:
                for attempt in [connect, started.fetchall, lambda: db.execute("SELECT count(*) FROM t")]:
                    self.assertRaisesRegex(sqlite3.Error, "forked", attempt)
                with self.assertRaisesRegex(sqlite3.Error, "interrupt"):
                    db.execute("SELECT '2024-01-31' = '2024-01-31 00:00' COLLATE flatfile_moment").fetchall()
                started.close()
                db.close()
                os._exit(0)
            finally:
                os._exit(1)
        self.assertEqual(os.waitpid(child, 0)[1], 0)
        self.assertEqual(len(started.fetchall()), ROWS)

    def test_signals_stay_with_the_host(self):
        self.table().execute("SELECT count(*) FROM t").fetchall()
        self.assertEqual(signal.pthread_sigmask(signal.SIG_BLOCK, []), set())
        with self.assertRaises(KeyboardInterrupt):
            os.kill(os.getpid(), signal.SIGINT)
            time.sleep(PATIENCE)

        reader, writer = os.pipe()
        os.close(reader)
        self.assertRaises(BrokenPipeError, os.write, writer, b"x")
        os.close(writer)

        # If one of Go's threads took this signal, it would end the process.
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])
        self.addCleanup(signal.pthread_sigmask, signal.SIG_UNBLOCK, [signal.SIGUSR1])
        os.kill(os.getpid(), signal.SIGUSR1)
        self.assertEqual(signal.sigwait([signal.SIGUSR1]), signal.SIGUSR1)

    def test_an_old_sqlite_gets_a_message(self):
        text = ctypes.create_string_buffer(b"3.37.2")
        words = []
        functions = {  # by their slots in routines.h
            66: ctypes.CFUNCTYPE(ctypes.c_void_p)(lambda: ctypes.addressof(text)),
            67: ctypes.CFUNCTYPE(ctypes.c_int)(lambda: 3037002),
            69: ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_char_p, ctypes.c_char_p)(lambda form, word: words.append(form % word)),
        }
        api = (ctypes.c_void_p * 70)()
        for slot, function in functions.items():
            api[slot] = ctypes.cast(function, ctypes.c_void_p)
        code = ctypes.CDLL(LIBRARY).sqlite3_extension_init(None, ctypes.byref(ctypes.c_void_p()), api)
        self.assertEqual((code, words), (1, [b"flatfile needs SQLite 3.38 or later, and this is 3.37.2"]))

    def shell(self, path, sql):
        if not shutil.which("sqlite3"):
            self.skipTest("needs the sqlite3 command")
        command = ["sqlite3", ":memory:", f".load '{LIBRARY}'", create(path), ".system echo ready", sql]
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        self.addCleanup(process.__exit__, None, None, None)
        self.assertEqual(process.stdout.readline(), "ready\n")
        return process

    def test_control_c_stops_a_query_of_the_sqlite3_command(self):
        process = self.shell(self.silent_pipe(1_000_000), "SELECT * FROM t WHERE id = 2")
        time.sleep(1)
        process.send_signal(signal.SIGINT)
        self.assertIn("interrupt", process.stderr.read())

    def test_the_sqlite3_command_ends_quietly_when_its_reader_does(self):
        process = self.shell(self.file, "SELECT * FROM t")
        process.stdout.close()
        self.assertEqual((process.stderr.read(), process.wait()), ("", -signal.SIGPIPE))


if __name__ == "__main__":
    unittest.main()
