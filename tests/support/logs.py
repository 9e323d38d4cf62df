"""Reads logs as the tests need them."""

from engine_proxy import read_log


def pending_records(path):
    return [record for record in read_log(path) if "pending" in record]
