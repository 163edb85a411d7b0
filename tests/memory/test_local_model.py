import os
import threading

from bot.memory.recall import LocalModel, local_model


def test_a_download_that_fails_is_tried_until_it_works(tmp_path, monkeypatch):
    tries = []

    def fickle(name, folder):
        tries.append(threading.current_thread())
        if len(tries) < 4:
            raise ConnectionError
        fetched.set()
        return object()

    monkeypatch.setattr(os, "environ", {})
    monkeypatch.setattr(local_model, "_open", fickle)
    monkeypatch.setattr(local_model, "RETRY_AFTER", (0, 0))
    model, fetched = LocalModel("some/model", tmp_path), threading.Event()

    model.start()

    assert fetched.wait(60)
    tries[-1].join()
    assert model.ready and len(tries) == 4
