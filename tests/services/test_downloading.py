import random
import threading
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from ave_desktop.core.errors import CancelledError
from ave_desktop.services.analysis.studio import Studio
from ave_desktop.services.importing import import_footage
from ave_models import pretrained
from ave_models.errors import WeightsUnavailableError
from ave_models.pretrained import File, Pretrained, fetch


def test_a_download_is_not_given_the_footages_share_or_time(library, footage, monkeypatch):
    reports = []
    monkeypatch.setattr(Studio, "waiting_for", "Downloading")
    import_footage(library, [footage / "pan.mp4"], report=reports.append)
    assert {(each.share, each.seconds_left) for each in reports if each.doing == "Downloading"} == {(None, None)}


WEIGHTS = random.Random(0).randbytes(300_000)
MODEL = Pretrained("model", "maker/tiny", "a" * 40, (File("weights", len(WEIGHTS), sha256(WEIGHTS).hexdigest()),))


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """A local server. It sends at most `piece` bytes a request, and then drops the connection or `stalls`."""
    state = SimpleNamespace(piece=len(WEIGHTS), stalls=False, ranges=True, content=WEIGHTS, starts=[])
    finished = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            start = int(self.headers.get("Range", "bytes=0-")[6:-1]) * state.ranges
            state.starts.append(start)
            self.send_response_only(206 if start else 200)
            self.send_header("Content-Length", len(WEIGHTS) - start)
            self.end_headers()
            self.wfile.write(state.content[start : start + state.piece])
            if state.stalls:
                finished.wait(0.5)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setattr(pretrained, "hf_hub_url", lambda *_, **__: f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
        state.left = lambda: [path.name for path in MODEL.folder_in(tmp_path).iterdir()]
        yield state
        finished.set()
        server.shutdown()


def stop_once_begun(received, _expected):
    if received >= 100_000:
        raise CancelledError


@pytest.mark.parametrize(("ranges", "starts"), [(True, [0, 100_000]), (False, [0, 0])])
def test_a_stalled_download_can_be_stopped_and_resumes_without_litter(hub, ranges, starts):
    hub.piece, hub.stalls, hub.ranges = 100_000, True, ranges
    with pytest.raises(CancelledError):
        fetch(MODEL, stop_once_begun)
    assert hub.left() == ["weights.part"]
    hub.piece, hub.stalls = len(WEIGHTS), False
    assert fetch(MODEL).read_bytes() == WEIGHTS
    assert (hub.starts, hub.left()) == (starts, ["weights"])


def test_a_connection_that_keeps_dropping_still_brings_the_file(hub):
    hub.piece = 120_000
    assert fetch(MODEL).read_bytes() == WEIGHTS and hub.starts == [0, 120_000, 240_000]


def test_a_file_that_arrives_damaged_is_not_kept(hub):
    hub.content = WEIGHTS[::-1]
    with pytest.raises(WeightsUnavailableError, match="Checksum"):
        fetch(MODEL)
    assert hub.left() == []


def test_two_programs_download_a_file_once(hub):
    with ThreadPoolExecutor() as threads:
        assert {path.read_bytes() for path in threads.map(fetch, [MODEL] * 2)} == {WEIGHTS}
    assert hub.starts == [0]
