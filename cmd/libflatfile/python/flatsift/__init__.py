"""The flatfile virtual table for SQLite: query, check and load flat files that are almost right.

    import sqlite3, flatsift

    db = sqlite3.connect("shop.db")
    flatsift.load(db)
    db.execute("CREATE VIRTUAL TABLE temp.orders USING flatfile(filename = 'orders.csv')")
"""

import pathlib
import sqlite3
import sys
import typing

__all__ = ["load", "path"]

_SUFFIX = {"darwin": ".dylib", "win32": ".dll"}.get(sys.platform, ".so")


def path() -> str:
    """Return the file of the extension, for any program that can load one."""
    return str(pathlib.Path(__file__).resolve().with_name("flatfile" + _SUFFIX))


def _text_or_bytes(value: bytes) -> typing.Union[str, bytes]:
    """Decode a text of SQLite's. The _raw of a bad row may not be UTF-8, and then stays as it is."""
    try:
        return value.decode()
    except UnicodeDecodeError:
        return value


def load(connection: sqlite3.Connection) -> None:
    """Give a connection the module flatfile.

    Loading of extensions is off afterwards, so that SQL cannot load others.
    Text that is not UTF-8 then comes as bytes, where sqlite3 would fail the query,
    unless the connection has a text_factory of its own.
    """
    if isinstance(connection, sqlite3.Connection) and not hasattr(connection, "enable_load_extension"):
        raise sqlite3.NotSupportedError(
            "this Python's sqlite3 module cannot load extensions; "
            "use a Python that was built with --enable-loadable-sqlite-extensions"
        )
    connection.enable_load_extension(True)
    try:
        connection.load_extension(path())
    finally:
        connection.enable_load_extension(False)
    if getattr(connection, "text_factory", None) is str:
        connection.text_factory = _text_or_bytes
