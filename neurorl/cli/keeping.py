"""The commands that look at what is on disk."""

from pathlib import Path

import click

import neurorl
from neurorl.files import check_writable, save_figure


@click.command()
@click.argument("file", type=Path)
@click.option("--out", type=Path, metavar="FILE", help=".png (default: beside FILE), .pdf, .svg, or .gif to animate.")
def plot(file: Path, out: Path | None) -> None:
    """Draw a saved result."""
    result = neurorl.load(file)
    out = out or file.with_suffix(".png")
    if out.suffix.lower() not in (".png", ".pdf", ".svg", ".gif"):
        raise neurorl.InputError(f"{out} must end in .png, .pdf, .svg or .gif")
    check_writable(out)
    if out.suffix.lower() == ".gif":
        neurorl.animate(result, out)
    else:
        save_figure(neurorl.plot(result), out)
    click.echo(f"Wrote {out}")


@click.command()
@click.option("--clear", is_flag=True, help="Remove compiled networks and unfinished sweeps.")
def cache(clear: bool) -> None:
    """Show the cache of compiled networks. NEURORL_CACHE names its folder, and NEURORL_CACHE_MB its limit."""
    from neurorl.engine.cache import cache_folder, entries, size_limit, trim

    if clear:
        trim()
    sizes = entries().values()
    click.echo(f"{cache_folder()}: {len(sizes)} entries, {sum(sizes) / 1e6:,.0f} of {size_limit() / 1e6:,.0f} MB")
