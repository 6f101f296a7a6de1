"""Writes reference.json: what sentence-transformers makes of the texts below.

    pip install sentence-transformers && python reference.py
"""

import json
from pathlib import Path

import torch
from sentence_transformers import CrossEncoder, SentenceTransformer
from transformers import PreTrainedTokenizerBase

EMBEDDERS: dict[str, str] = {
    "english": "sentence-transformers/all-MiniLM-L6-v2",
    "multilingual": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
RERANKER: str = "cross-encoder/ms-marco-MiniLM-L6-v2"
# Every number of a vector depends on all of the computation, so a few stand for the rest.
KEPT: int = 8

# Each text is repeated so many times, which keeps long ones out of the file.
TEXTS: list[tuple[str, int]] = [
    ("", 1),
    ("Refunds for part ZX-4471 take 3-5 days (it's $12.50+tax).", 1),
    ("Crème brûlée, İstanbul, STRAẞE, Ångström, cafe\u0301, Việt Nam, ΟΔΟΣ", 1),
    ("退货政策是三十天。返品はできますか？ｶﾞｲﾄﾞ 환불해 주세요 𠮷", 1),
    ("Возврат займёт пять дней, Їжак", 1),
    ("يُمكن إرجاع المنتج خلال ٣٠ يومًا ﷺ שָׁלוֹם", 1),
    ("वापसी की नीति คืนสินค้าได้", 1),
    ("Thanks 👍🏽 👨\u200d👩\u200d👧 ❤\ufe0f 🇵🇹 🫠🫠 ok", 1),
    ("nul\x00 bell\x07 tab\there\r\nsoft\u00adhyphen zero\u200bwidth\u00a0nbsp\u2028\x85\ufffd\ue000 end", 1),
    ("ﬁne ① x² Ｆｕｌｌ “quoted” — a…b ▁mark ##ing   spaced ", 1),
    ("a [SEP] b[MASK] [sep] <s>c</s> <mask> d", 1),
    ("Donaudampfschifffahrtsgesellschaftskapitän " + "x" * 100 + " " + "y" * 101, 1),
    ("The crate arrived late and one hinge was bent. ", 60),
]
QUERIES: list[tuple[str, int]] = [("How long does a refund take?", 1), ("Was the hinge bent? ", 70)]


def tokens(tokenizer: PreTrainedTokenizerBase, text: str) -> list[int]:
    return tokenizer(text, add_special_tokens=False)["input_ids"]


def main() -> None:
    cases: list[dict[str, object]] = []
    for name, repository in EMBEDDERS.items():
        embedder = SentenceTransformer(repository, device="cpu")
        for text, times in TEXTS:
            vector = embedder.encode(text * times, normalize_embeddings=True)
            cases.append({
                "model": name, "text": text, "times": times, "tokens": tokens(embedder.tokenizer, text),
                "numbers": [round(float(x), 6) for x in vector[:KEPT]],
            })
    reranker = CrossEncoder(RERANKER, device="cpu", activation_fn=torch.nn.Identity())
    for query, query_times in QUERIES:
        for text, times in TEXTS[1:4] + TEXTS[-1:]:
            logit = reranker.predict([(query * query_times, text * times)])[0]
            cases.append({
                "model": "reranker", "query": query, "query_times": query_times, "text": text, "times": times,
                "tokens": tokens(reranker.tokenizer, text), "numbers": [round(float(logit), 5)],
            })
    lines = ",\n".join(json.dumps(case, separators=(",", ":")) for case in cases)
    Path(__file__).with_suffix(".json").write_text(f"[\n{lines}\n]\n")


if __name__ == "__main__":
    main()
