"""Times sqlite-vec's exact scan, and prints what it found, for vectors_test.go to compare with.

    pip install sqlite-vec apsw
    python sqlite_vec_scan.py DATABASE QUERIES < VECTORS

QUERIES and VECTORS are rows of 384 little-endian floats. The output is JSON: for each query, the seconds that it
took and the numbers of the ten nearest rows.
"""

import json
import sys
import time
from pathlib import Path

import apsw  # since many builds of Python's own sqlite3 cannot load extensions
import sqlite_vec

ROW_BYTES = 384 * 4

database, queries = sys.argv[1], Path(sys.argv[2]).read_bytes()
connection = apsw.Connection(database)
connection.enable_load_extension(True)
connection.load_extension(sqlite_vec.loadable_path())

# The default distance is its quickest, and orders vectors of unit length as the cosine does.
connection.execute("CREATE VIRTUAL TABLE chunks USING vec0(vector float[384])")
with connection:
    rows = iter(lambda: sys.stdin.buffer.read(ROW_BYTES), b"")
    connection.executemany("INSERT INTO chunks (rowid, vector) VALUES (?, ?)", enumerate(rows))

results = []
for start in range(0, len(queries), ROW_BYTES):
    began = time.perf_counter()
    found = connection.execute(
        "SELECT rowid FROM chunks WHERE vector MATCH ? AND k = 10", (queries[start : start + ROW_BYTES],)
    ).fetchall()
    results.append({"seconds": time.perf_counter() - began, "nearest": [row for (row,) in found]})
json.dump(results, sys.stdout)
