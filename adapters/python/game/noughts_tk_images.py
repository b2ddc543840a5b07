"""Tk's images. Only the size and an identifier are stored, enough to distinguish two marks."""

from __future__ import annotations

import ntpath
import struct
import zlib
from dataclasses import dataclass
from typing import Any

import noughts_tcl as tcl
from noughts_file_lookup import find_file

PLACEHOLDER_SIZE = (64, 64)


@dataclass
class Image:
    appearance: str = ""
    width: int = 0
    height: int = 0


images: dict[str, Image] = {}


def get_image(name: Any) -> Image:
    return images.get(str((tcl.split_list(name) or [""])[0]), Image())


def load_image(path: str) -> Image:
    """Identifies an image by the base name of `path`, since submissions often omit the file."""
    existing_path = find_file(path)
    if not existing_path:
        return Image(ntpath.basename(path), *PLACEHOLDER_SIZE)
    with open(existing_path, "rb") as file:
        header = file.read(24).ljust(24, b"\0")
    is_gif = header.startswith(b"GIF")
    size = struct.unpack("<HH", header[6:10]) if is_gif else struct.unpack(">II", header[16:24])
    return Image(ntpath.basename(path), *size)


def run_image_command(subcommand: str, *tcl_words: Any) -> Any:
    """Runs Tk's `image` command."""
    if subcommand == "create":
        name, options = str(tcl_words[1]), tcl.parse_options(tcl_words[2:])
        appearance = str(zlib.crc32(str(options["data"]).encode())) if "data" in options else ""
        blank_image = Image(appearance, int(options.get("width", 0)), int(options.get("height", 0)))
        images[name] = load_image(str(options["file"])) if "file" in options else blank_image
        return name
    if subcommand in ("width", "height"):
        return getattr(get_image(tcl_words[0]), subcommand)
    return tuple(images) if subcommand == "names" else ""


def run_subcommand(name: str, subcommand: str, *tcl_words: Any) -> Any:
    """Runs `subcommand` on the image `name`."""
    if subcommand == "copy":
        source = get_image(tcl_words[0])
        factors = {
            flag: float(value) for flag, value in zip(tcl_words, tcl_words[1:]) if tcl.is_flag(flag)
        }
        scale = factors.get("-zoom", 1) / abs(factors.get("-subsample", 1))
        images[name] = Image(
            source.appearance, int(source.width * scale), int(source.height * scale)
        )
    elif subcommand in ("config", "configure") and "file" in tcl.parse_options(tcl_words):
        images[name] = load_image(str(tcl.parse_options(tcl_words)["file"]))
    return ""


def patch_module(image_tk: Any) -> None:
    """Patches `PIL.ImageTk`. Its images have no file name, so a checksum of the pixels identifies
    them.
    """

    def paste(photo: Any, pillow_image: Any, *_: object) -> None:
        images[str(photo)] = Image(str(zlib.crc32(pillow_image.tobytes())), *pillow_image.size)

    image_tk.PhotoImage.paste = paste
