"""Each way to save a model that transformers loads gives that model's logits, or an error that names the cause."""

import json
import runpy
import shutil
import subprocess
from pathlib import Path
from unittest import mock

from huggingface_hub.errors import EntryNotFoundError
from models import FRONT_END, PROGRAMS, TINY, InTinyFolder, generate, seeded, tiny_tensors
from safetensors.numpy import save_file

WTE, HEAD = "wte.weight", "lm_head.weight"


class Folders(InTinyFolder):
    def setUp(self) -> None:
        super().setUp()
        self.index = self.folder / "model.safetensors.index.json"
        self.generation = self.folder / "generation_config.json"
        self.usual = self.result()

    def result(self, folder: Path | None = None) -> tuple[list[int], str]:
        return generate(folder or self.folder, [1, 2], "float16", 6)

    def configure(self, *left_out: str, **changes: object) -> None:
        self.config.write_text(json.dumps({k: v for k, v in TINY.items() if k not in left_out} | changes))

    def write_shards(self) -> list[Path]:
        tensors = {f"transformer.{name}": values for name, values in tiny_tensors().items()}
        shards = [f"model-0000{i}-of-00003.safetensors" for i in (1, 2, 3)]
        places = {name: shards[i % 3] for i, name in enumerate(tensors)}
        for shard in shards:
            save_file({k: v for k, v in tensors.items() if places[k] == shard}, self.folder / shard)
        self.index.write_text(json.dumps({"metadata": {}, "weight_map": places}))
        self.model.unlink()
        return [self.folder / shard for shard in shards]

    def test_reads_shards(self) -> None:
        shards = self.write_shards()
        self.assertEqual(self.result(), self.usual)
        shutil.copy(shards[0], shards[1])
        self.program_refuses("index.json: the tensor wte.weight is stored more than once")
        shards[1].unlink()
        self.program_refuses(f"{shards[1].name}: no such file")
        for index in "{", "[]", "{}", '{"weight_map": {"a": 1}}', '{"weight_map": {}}':
            self.index.write_text(index)
            self.program_refuses("index.json: ")
        save_file(tiny_tensors(), self.model)  # The one file comes first.
        self.assertEqual(self.result(), self.usual)

    def test_downloads_the_shards_the_end_tokens_and_the_sign_of_an_adapter(self) -> None:
        self.write_shards()
        cache = self.folder / "cache"

        def from_mock_hub(name: str, file: str, revision: str = "") -> str:
            if not (self.folder / file).exists():
                raise EntryNotFoundError(file)
            cache.mkdir(exist_ok=True)
            return shutil.copy(self.folder / file, cache)

        self.enterContext(mock.patch("huggingface_hub.hf_hub_download", from_mock_hub))
        find_model = runpy.run_path(str(FRONT_END.with_name("model_files.py")))["find_model"]
        held_weights = []

        def check_settings(folder: Path) -> None:
            held_weights.append(any(folder.glob("*.safetensors")))

        self.assertEqual(self.result(find_model("tests/tiny", False, check_settings)), self.usual)
        self.assertEqual(held_weights, [False])
        self.generation.write_text(json.dumps({"eos_token_id": self.usual[0][0]}))
        self.assertEqual(self.result(find_model("tests/tiny", False, check_settings))[0], self.usual[0][:1])
        (self.folder / "adapter_config.json").write_text("{}")
        fetched = find_model("tests/tiny", False, check_settings)
        of_settings = subprocess.run([PROGRAMS[0], "gpt2", fetched], capture_output=True, text=True, check=False)
        self.assertIn("applies no adapter", of_settings.stderr)

    def test_a_tied_tensor_may_have_either_name_or_both(self) -> None:
        tensors = tiny_tensors()
        tensors[HEAD] = tensors[WTE]
        save_file(tensors, self.model)
        self.assertEqual(self.result(), self.usual)
        del tensors[WTE]
        save_file(tensors, self.model)
        self.assertEqual(self.result(), self.usual)
        self.configure(tie_word_embeddings=False)
        self.program_refuses("wte.weight is missing")

    def test_a_stored_head_counts_whatever_the_config_says(self) -> None:
        tensors = tiny_tensors()
        save_file(tensors | {HEAD: seeded("head", tensors[WTE].shape)}, self.model)
        with_head = self.result()
        self.assertNotEqual(with_head[0], self.usual[0])
        self.configure(tie_word_embeddings=False)
        self.assertEqual(self.result(), with_head)

    def test_takes_defaults_and_aliases(self) -> None:
        self.configure("layer_norm_epsilon")
        self.assertEqual(self.result(), self.usual)
        aliases = {"hidden_size": 72, "max_position_embeddings": 16, "num_attention_heads": 3, "num_hidden_layers": 2}
        self.configure("n_embd", "n_positions", "n_head", "n_layer", **aliases)
        self.assertEqual(self.result(), self.usual)
        self.configure(n_head=12, **aliases)
        self.assertEqual(self.result(), self.usual)
        self.configure(n_head=12)
        twelve_heads = self.result()
        self.configure("n_head")
        self.assertEqual(self.result(), twelve_heads)
        self.configure("vocab_size", "n_embd")
        self.program_refuses(r"needs \[50257,768\]")
        for name in "gelu_pytorch_tanh", "gelu_python_tanh", "gelu_accurate":
            self.configure(activation_function=name)
            self.assertEqual(self.result(), self.usual)

    def test_end_tokens_are_those_of_generation_config(self) -> None:
        tokens = self.usual[0]
        end = next(token for token in tokens if token != tokens[0])
        self.configure(eos_token_id=tokens[0])
        for ends in end, [5000, end]:
            self.generation.write_text(json.dumps({"eos_token_id": ends, "do_sample": True, "repetition_penalty": 1.0}))
            self.assertEqual(self.result()[0], tokens[: tokens.index(end) + 1])
        self.generation.write_text("{}")
        self.assertEqual(self.result(), self.usual)
        self.generation.write_text("{")
        self.program_refuses("generation_config.json: ")

    def test_names_what_it_does_not_implement(self) -> None:
        of_generation = {"repetition_penalty": 1.2, "no_repeat_ngram_size": 2, "suppress_tokens": [5], "min_length": 9}
        of_model = {"activation_function": "gelu", "add_cross_attention": True, "reorder_and_upcast_attn": True}
        of_model |= {"is_causal": False, "sliding_window": 4, "pruned_heads": {"0": [1]}, "quantization_config": {}}
        for key, value in (of_model | of_generation).items():
            self.configure(**{key: value})
            self.program_refuses(f"/config.json: {key} must be")
        self.configure()
        for key, value in of_generation.items():
            self.generation.write_text(json.dumps({key: value}))
            self.program_refuses(f"generation_config.json: {key} must be")
        self.generation.unlink()
        (self.folder / "adapter_config.json").write_text("{}")
        self.program_refuses("applies no adapter")

    def test_reads_json_as_windows_saves_it(self) -> None:
        self.write_shards()
        self.generation.write_text("{}")
        for file in self.folder.glob("*.json"):
            file.write_text(json.dumps(json.loads(file.read_text()), indent=2), "utf-8-sig", newline="\r\n")
        self.assertEqual(self.says('"#', "-n", 6).split()[-1], self.usual[1])  # Those are tokens 1 and 2.
