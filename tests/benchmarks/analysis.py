"""Times the whole analysis of each file or folder beside PySceneDetect's cuts alone, start-up included.

python tests/benchmarks/analysis.py PATH...
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic

from ave_desktop.media.formats import VIDEO_ENDINGS

PEER = """
import sys
from scenedetect import AdaptiveDetector, detect
for video in sys.argv[1:]:
    detect(video, AdaptiveDetector())
"""


def timed(*arguments):
    began = monotonic()
    subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)
    return monotonic() - began


if __name__ == "__main__":
    print("| Footage | Files | PySceneDetect | ave-desktop | Ratio | Importing again |\n" + "| --- " * 6 + "|")
    for path in map(Path, sys.argv[1:]):
        videos = [file for file in (path, *sorted(path.rglob("*"))) if file.suffix.lower() in VIDEO_ENDINGS]
        with TemporaryDirectory() as library:
            peer = timed("-c", PEER, *videos)
            ours, again = (timed("-m", "ave_desktop", "import", "--library", library, *videos) for _ in range(2))
        print(f"| {path.name} | {len(videos)} | {peer:.1f} s | {ours:.1f} s | {peer / ours:.2f}× | {again:.1f} s |")
