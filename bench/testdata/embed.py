"""Makes the real embeddings that the search benchmarks read.

    pip install onnxruntime 'tokenizers==0.22.*' huggingface_hub numpy
    python embed.py FOLDER SOURCE...

It writes the sentences of the comments and docs under each SOURCE to FOLDER/sentences.txt, one a line, and their
vectors to FOLDER/sentences.f32: rows of 384 little-endian floats, of unit length, from all-MiniLM-L6-v2.
It can be stopped at any time, and goes on from there when run again, with more sources or none.
"""

import random
import re
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
WEIGHTS = "onnx/model_quantized.onnx"  # 8-bit weights are some three times as quick
BATCH = 32
ROW_BYTES = 384 * 4
ENOUGH = 1_001_000  # a million to search, and some to search for


def embedder() -> Callable[[list[str]], bytes]:
    tokenizer = Tokenizer.from_file(hf_hub_download(REPOSITORY, "tokenizer.json"))
    tokenizer.enable_truncation(256)
    tokenizer.enable_padding()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(hf_hub_download(REPOSITORY, WEIGHTS), options)

    def embed(texts: list[str]) -> bytes:
        vectors = np.empty((len(texts), 384), "<f4")
        # Texts of one length share a batch, so that little of the work is padding.
        order = np.argsort([sum(tokenizer.encode(text).attention_mask) for text in texts])
        for start in range(0, len(texts), BATCH):
            rows = order[start : start + BATCH]
            encoded = [tokenizer.encode(texts[row]) for row in rows]
            for e in encoded:
                e.pad(max(len(other) for other in encoded))
            ids, mask = np.array([e.ids for e in encoded]), np.array([e.attention_mask for e in encoded])
            states = session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})[0]
            pooled = (states * mask[:, :, None].astype("f4")).sum(1)
            vectors[rows] = pooled / np.linalg.norm(pooled, axis=1, keepdims=True)
        return vectors.tobytes()

    return embed


def prose(path: Path) -> list[str]:
    """Returns the paragraphs of a page, or the comments of a program."""
    if path.suffix in (".go", ".rs", ".h", ".ts", ".js"):
        comments = re.findall(r"(?:(?://[/!]?|/?\*+) .*\n[ \t]*)+", path.read_text(errors="ignore"))
        return [re.sub(r"//[/!]?|/?\*+/?", " ", comment) for comment in comments]
    if path.suffix == ".py":
        return "\n\n".join(re.findall(r'(?s)"""(.*?)"""', path.read_text(errors="ignore"))).split("\n\n")
    if path.suffix == ".html":
        return [re.sub("<[^>]*>", "", p) for p in re.findall(r"(?s)<p>(.*?)</p>", path.read_text(errors="ignore"))]
    return path.read_text(errors="ignore").split("\n\n") if path.suffix in (".md", ".rst", ".pod") else []


def letters(sentence: str) -> str:
    """Sentences go by this, so that no two differ only in case, digits or punctuation."""
    return re.sub("[^a-z]", "", sentence.lower())


def find_sentences(sources: list[str], known: list[str]) -> list[str]:
    seen, found = set(map(letters, known)), []
    for path in (path for source in sources for path in sorted(Path(source).rglob("*")) if path.is_file()):
        for paragraph in prose(path):
            for sentence in re.split(r"(?<=[.?!]) ", " ".join(paragraph.split())):
                wordy = 20 <= len(sentence) <= 200 and len(re.findall(r" [a-z]{2,}\b", sentence)) >= 3
                if wordy and letters(sentence) not in seen:
                    seen.add(letters(sentence))
                    found.append(sentence)
    random.Random(1).shuffle(found)
    return found


def embed_sentences(folder: Path, sources: list[str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    listing = folder / "sentences.txt"
    sentences = listing.read_text().split("\n") if listing.exists() else []
    sentences = (sentences + find_sentences(sources, sentences))[:ENOUGH]
    listing.write_text("\n".join(sentences))
    embed = embedder()
    with open(folder / "sentences.f32", "ab") as out:
        done = out.tell() // ROW_BYTES
        out.truncate(done * ROW_BYTES)
        for start in range(done, len(sentences), 4096):
            out.write(embed(sentences[start : start + 4096]))


if __name__ == "__main__":
    embed_sentences(Path(sys.argv[1]), sys.argv[2:])
