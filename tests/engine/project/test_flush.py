import os

from engine.project.safe_writes import flush


def test_a_file_is_flushed_in_binary_mode_and_keeps_a_last_ctrl_z(tmp_path, monkeypatch):
    """Only Windows has the flag, so elsewhere a harmless one stands for it."""
    binary, real_open, used = getattr(os, "O_BINARY", None) or os.O_NOCTTY, os.open, []
    monkeypatch.setattr(os, "O_BINARY", binary, raising=False)
    monkeypatch.setattr(os, "open", lambda path, flags: used.append(flags) or real_open(path, flags))
    (path := tmp_path / "zones.tif").write_bytes(b"tile\x1a")
    flush(path)
    assert used == [os.O_RDWR | binary]
    assert path.read_bytes() == b"tile\x1a"
