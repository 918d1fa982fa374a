"""Plays a WAV file: through libVLC where it is installed, else through Qt Multimedia."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from PySide6.QtCore import QObject, QUrl
lazy from PySide6.QtMultimedia import QAudioOutput, QMediaPlayer


class Speakers(Protocol):
    def play(self, path: Path) -> None: ...

    def stop(self) -> None: ...

    def seconds(self) -> float:
        """How far it has played, as last reported; 0 until it has begun."""

    def close(self) -> None: ...


class VlcSpeakers:
    """Polled, since libVLC hangs if it is called from its own callbacks."""

    def __init__(self, options: Sequence[str] = ()) -> None:
        try:
            import vlc

            quiet = ["--quiet", "--no-video", "--no-metadata-network-access", "--no-sub-autodetect-file", "--no-lua"]
            self._vlc = vlc.Instance([*quiet, "--file-caching=60", *options])
            self._player = self._vlc.media_player_new()
        except (ImportError, NameError, AttributeError, NotImplementedError, SystemExit) as error:
            raise OSError("libVLC is not installed") from error  # python-vlc has many ways of saying so.

    def play(self, path: Path) -> None:
        media = self._vlc.media_new_path(str(path))
        self._player.set_media(media)
        media.release()
        self._player.play()

    def stop(self) -> None:
        self._player.stop()

    def seconds(self) -> float:
        # Its first report comes a quarter of a second after it has begun.
        return max(self._player.get_time(), self._player.is_playing()) / 1000

    def close(self) -> None:
        self._player.release()
        self._vlc.release()


class QtSpeakers:
    def __init__(self, parent: QObject) -> None:
        self.player = QMediaPlayer(parent)
        self.player.setAudioOutput(QAudioOutput(self.player))

    def play(self, path: Path) -> None:
        self.player.setSource(QUrl.fromLocalFile(path))
        self.player.play()

    def stop(self) -> None:
        self.player.stop()
        self.player.setSource(QUrl())

    def seconds(self) -> float:
        return self.player.position() / 1000

    def close(self) -> None:
        self.stop()


def open_speakers(parent: QObject) -> Speakers:
    try:
        return VlcSpeakers()
    except OSError:
        return QtSpeakers(parent)
