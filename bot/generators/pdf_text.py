"""A PDF's text. Run as a script, with the file on standard input, since only a process can be stopped midway."""

import io
import json
import logging
import sys

MAX_MEMORY = 1 << 30


def extract(data: bytes, most_pages: int, most_characters: int) -> dict[str, str | int]:
    import pypdf

    texts: list[str] = []
    length = 0
    try:
        pages = pypdf.PdfReader(io.BytesIO(data)).pages
        if len(pages) > most_pages:
            return {"fault": "pages"}
        for page in pages:
            texts.append(page.extract_text().strip())
            if (length := length + len(texts[-1])) > most_characters:
                return {"fault": "length"}
    except (pypdf.errors.FileNotDecryptedError, pypdf.errors.DependencyError):
        return {"fault": "locked"}
    return {"text": "\n\n".join(filter(None, texts)), "blank_pages": texts.count("")}


if __name__ == "__main__":
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
    logging.disable()
    json.dump(extract(sys.stdin.buffer.read(), int(sys.argv[1]), int(sys.argv[2])), sys.stdout)
