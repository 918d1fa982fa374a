"""Word errors and line times of transcripts. Usage: speech.py TRUTH.json FOLDER [PEER.json]

TRUTH.json has, for each file's name, `heard`: its lines, each with `text`, `start` and `end` in seconds. PEER.json has
another program's text for each name, which is scored in the same way.
"""

import json
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic

import numpy as np

from ave_desktop.library.library import Library
from ave_desktop.services.catalogue.catalogue import Catalogue
from ave_desktop.services.importing import import_footage
from ave_desktop.services.searching.transcribing import transcribe

DIGITS = dict(zip("zero one two three four five six seven eight nine".split(), "0123456789", strict=True))  # noqa: SIM905


def plain(text):
    return [DIGITS.get(word, word) for word in re.findall(r"[^\W\d]+|\d+", re.sub("['’]", "", text.lower()))]


def errors(said, written):
    """Words substituted, left out or added."""
    row = list(range(len(written) + 1))
    for count, word in enumerate(said, 1):
        before, row = row, [count]
        for place, other in enumerate(written):
            row.append(min(before[place] + (word != other), before[place + 1] + 1, row[-1] + 1))
    return row[-1]


def error_rate(truth, texts):
    said = {name: plain(" ".join(line["text"] for line in lines)) for name, lines in truth.items()}
    total = sum(map(len, said.values()))
    return (
        f"{sum(errors(words, plain(texts[name])) for name, words in said.items()) / total:.1%} of {total} words wrong"
    )


def misses(lines, words):
    """For each line whose first and last words were written: the seconds by which its start and end are off."""
    for line in lines:
        said = plain(line["text"])
        starts = [abs(start - line["start"]) for text, start, _ in words if plain(text)[:1] == said[:1]]
        ends = [abs(end - line["end"]) for text, _, end in words if plain(text)[-1:] == said[-1:]]
        if starts and ends and max(min(starts), min(ends)) < 5:
            yield min(starts), min(ends)


def main(truth_file, folder, peer=None):
    truth = json.loads(Path(truth_file).read_text())
    truth = {name: [line for line in take["heard"] if "text" in line] for name, take in truth.items()}
    with TemporaryDirectory() as scratch, Library(Path(scratch)) as library:
        import_footage(library, [Path(folder, name) for name in truth])
        began = monotonic()
        transcribe(library)
        seconds, clips = monotonic() - began, Catalogue().refreshed(library).clips.values()
        heard = {
            clip.name: [
                (word.text, float(clip.seconds(word.start_frame)), float(clip.seconds(word.end_frame)))
                for line in library.transcripts.load(clip.id).lines
                for word in line
            ]
            for clip in clips
        }
        length = sum(float(clip.seconds(clip.frames)) for clip in clips)
    print(error_rate(truth, {name: "".join(word[0] for word in words) for name, words in heard.items()}), end="; ")
    print(f"{length:.0f} s of sound in {seconds:.0f} s")
    off = np.array([miss for name, lines in truth.items() for miss in misses(lines, heard[name])])
    medians, near = np.median(off, axis=0).round(2), (off <= 0.25).mean(axis=0).round(2)
    print(f"Starts and ends of {len(off)} lines: median error {medians} s; share within 0.25 s {near}")
    if peer:
        print("The peer:", error_rate(truth, json.loads(Path(peer).read_text())))


if __name__ == "__main__":
    main(*sys.argv[1:])
