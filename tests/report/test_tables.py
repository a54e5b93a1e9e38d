import pandas as pd

from arena.report.tables import format_csv


def test_names_are_escaped_in_text_csv_and_html(results, formula_name, run_cli):
    run_directory = str(results.directory)
    assert "\x1b" not in run_cli("analyse", run_directory, color=False).stdout + run_cli(
        "replay", run_directory, "2"
    ).stdout + repr(results)
    assert f",'{formula_name}," in (results.directory / "standings.csv").read_text()
    assert (
        f",{formula_name}"
        not in run_cli("analyse", run_directory, "-t", "crosstable", "--format", "csv").stdout
    )
    assert "<img" not in results._repr_html_()


def test_csv_matches_pandas():
    table = pd.DataFrame(
        {
            "text": ['a,"b"', "two\nlines", None],
            "float": [0.1 + 0.2, 1e-7, None],
            "integer": [1, 2**60, 3],
            "nullable": pd.array([True, None, False], "boolean"),
        }
    )
    assert format_csv(table) == table.to_csv(index=False, lineterminator="\n")
