"""Trains the Marian architecture of the `transformers` library from scratch, on segkit's tokens."""

import json
import tempfile
from collections import Counter

import segkit

PAD, END, UNKNOWN = range(3)
LONGEST = 60


class Transformer(segkit.Translator):
    """A small Transformer with one vocabulary for each side's most frequent tokens."""

    name = "transformer"
    width: int = 192
    layers: int = 2
    steps: int = 1600
    batch: int = 96
    learning_rate: float = 1.5e-3
    vocabulary: int = 8000
    beam: int = 4

    def train(self, files, folder):
        import torch
        import transformers

        torch.set_num_threads(self.threads)
        transformers.set_seed(self.seed)
        sides = [segkit.read_lines(file) for file in (files.source, files.target)]
        tokens = [frequent_tokens(lines, self.vocabulary) for lines in sides]
        (folder / "tokens.json").write_text(json.dumps(tokens))
        pairs = [
            {"input_ids": source, "labels": target}
            for source, target in zip(*map(numbered, sides, tokens), strict=True)
        ]
        model = transformers.MarianMTModel(self._config(*map(len, tokens)))
        with tempfile.TemporaryDirectory() as scratch:
            arguments = transformers.TrainingArguments(
                scratch,
                max_steps=self.steps,
                warmup_steps=self.steps // 10,
                per_device_train_batch_size=self.batch,
                learning_rate=self.learning_rate,
                train_sampling_strategy="group_by_length",
                seed=self.seed,
                save_strategy="no",
                disable_tqdm=True,
            )
            transformers.Trainer(model, arguments, padded, pairs).train()
        model.save_pretrained(folder)

    def _config(self, source_tokens, target_tokens):
        import transformers

        sizes = {"layers": self.layers, "attention_heads": 4, "ffn_dim": 2 * self.width}
        return transformers.MarianConfig(
            vocab_size=source_tokens,
            decoder_vocab_size=target_tokens,
            share_encoder_decoder_embeddings=False,
            d_model=self.width,
            scale_embedding=True,
            max_position_embeddings=2 * LONGEST,
            pad_token_id=PAD,
            decoder_start_token_id=PAD,
            eos_token_id=END,
            forced_eos_token_id=END,
            **{f"{part}_{key}": sizes[key] for part in ("encoder", "decoder") for key in sizes},
        )

    def translate(self, folder, lines, n_best):
        import torch
        import transformers

        torch.set_num_threads(self.threads)
        model = transformers.MarianMTModel.from_pretrained(folder)
        source_tokens, target_tokens = json.loads((folder / "tokens.json").read_text())
        rows, size, lists = numbered(lines, source_tokens), min(n_best, self.beam), {}
        by_length = sorted(range(len(rows)), key=lambda line: len(rows[line]))
        for first in range(0, len(rows), self.batch):
            batch = by_length[first : first + self.batch]
            found = model.generate(
                **padded([{"input_ids": rows[line]} for line in batch]),
                num_beams=self.beam,
                num_return_sequences=size,
                max_length=min(2 * len(rows[batch[-1]]) + 8, LONGEST),
                suppress_tokens=[PAD, UNKNOWN],
                output_scores=True,
                return_dict_in_generate=True,
            )
            texts = [
                " ".join(target_tokens[token] for token in row if token > UNKNOWN)
                for row in found.sequences.tolist()
            ]
            scored = list(zip(texts, found.sequences_scores.tolist(), strict=True))
            lists |= {line: scored[at * size : (at + 1) * size] for at, line in enumerate(batch)}
        return [lists[line] for line in range(len(rows))]


def frequent_tokens(lines, size):
    counts = Counter(token for line in lines for token in line.split())
    return ["", "", "", *(token for token, _ in counts.most_common(size))]


def numbered(lines, tokens):
    numbers = {token: number for number, token in enumerate(tokens)}
    return [
        [numbers.get(one, UNKNOWN) for one in line.split()[: LONGEST - 1]] + [END] for line in lines
    ]


def padded(rows):
    import torch

    batch = {
        key: torch.nn.utils.rnn.pad_sequence(
            [torch.tensor(row[key]) for row in rows],
            batch_first=True,
            padding_value=-100 if key == "labels" else PAD,
        )
        for key in rows[0]
    }
    return batch | {"attention_mask": batch["input_ids"] != PAD}


@segkit.hookimpl
def segkit_translators():
    return [Transformer]
