"""Worker processes that read untrusted files under limits of time and memory.

`multiprocessing` is not used, because its workers import the host's `__main__` again.
"""
