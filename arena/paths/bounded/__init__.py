"""Optimal search within a fixed number of stored nodes: IDA* and SMA*."""
