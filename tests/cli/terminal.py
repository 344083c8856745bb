"""The program on a small pseudo-terminal, and what a person would see there."""

import re
import sys
import time

import pexpect

ROWS, COLUMNS = 12, 60
_TOKEN = re.compile(r"\x1b\[([0-9;?]*) ?([A-Za-z])|([^\x1b])")


class Terminal:
    def __init__(self, arguments):
        self.process = pexpect.spawn(
            sys.executable,
            ["-m", "tutorgraph", *arguments],
            dimensions=(ROWS, COLUMNS),
            encoding="utf-8",
        )
        self.send = self.process.send
        self._lines, self._row, self._column, self._unread = [""], 0, 0, ""

    @property
    def text(self):
        """With what has scrolled away."""
        return "\n".join(line.rstrip() for line in self._lines).rstrip()

    def wait_for(self, text, *, last=False):
        deadline = time.monotonic() + 60
        while not (self.text.endswith(text) if last else text in self.text):
            assert time.monotonic() < deadline and self._read(), self.text

    def exit_code(self):
        while self._read():
            pass
        return self.process.wait()

    def _read(self):
        try:
            self._unread += self.process.read_nonblocking(65536, 0.1)
        except pexpect.TIMEOUT:
            return True
        except pexpect.EOF:
            return False
        position = 0
        while token := _TOKEN.match(self._unread, position):
            position = token.end()
            self._type(token[3]) if token[3] else self._obey(token[2], token[1])
        self._unread = self._unread[position:]
        return True

    def _type(self, character):
        if character == "\n":
            self._row += 1
            self._lines += [""] * (self._row == len(self._lines))
        elif character in "\r\b":
            self._column = 0 if character == "\r" else self._column - 1
        else:
            line = self._lines[self._row].ljust(self._column)
            self._lines[self._row] = line[: self._column] + character + line[self._column + 1 :]
            self._column += 1

    def _obey(self, command, argument):
        count = int(argument) if argument.isdigit() else 1
        top = max(len(self._lines) - ROWS, 0)
        if command == "A":
            self._row = max(self._row - count, top)
        elif command in "CD":
            self._column = max(self._column + (count if command == "C" else -count), 0)
        elif command in "JK":
            self._lines[self._row] = (
                "" if argument == "2" else self._lines[self._row][: self._column]
            )
            if command == "J":
                self._lines[self._row + 1 :] = [""] * len(self._lines[self._row + 1 :])
        elif command == "n":
            self.send(f"\x1b[{self._row - top + 1};{self._column + 1}R")
