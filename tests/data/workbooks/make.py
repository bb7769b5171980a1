"""Makes the workbooks in this folder. It needs openpyxl and LibreOffice's soffice.

openpyxl stores no values for its formulas. LibreOffice computes them, and writes the rest.
"""

import datetime
import subprocess
import tempfile
from pathlib import Path

import openpyxl

FOLDER = Path(__file__).resolve().parent


def make_book() -> openpyxl.Workbook:
    book = openpyxl.Workbook()
    cover = book.worksheets[0]
    cover.title = "Read me"
    cover["A1"] = "The figures are on the next sheet."

    sales = book.create_sheet("Sales 2024")
    sales["B2"] = "Sales by region"
    sales.merge_cells("B2:F2")
    sales.append([])
    sales.append([None, "region", "units", "share", "revenue", "met"])
    for row, (region, units) in enumerate([("North", 1200), ("Süd", 300), ("東", 500)], 5):
        sales.append([None, region, units, f"=C{row}/SUM(C$5:C$7)", f"=C{row}*2.5", f"=C{row}>400"])
        sales[f"C{row}"].number_format = "#,##0"
        sales[f"D{row}"].number_format = "0%"
        sales[f"E{row}"].number_format = '[$€-407] #,##0.00;[Red]\\-#,##0.00 "due"'
    sales["B9"] = "Source: the ledger"
    sales["H30"].number_format = "0.00"

    log = book.create_sheet("Log")
    log.append(["day", "level", "flow"])
    log.append([datetime.date(2024, 2, 28), 1.5, "=NA()"])
    log.append([datetime.date(2024, 2, 29), None, -2e-7])
    log.append([datetime.date(2024, 3, 1), 0.1, 1e20])

    faults = book.create_sheet("Faults")
    faults.append(["x", "1/x"])
    for row, x in enumerate([2, 0, 4], 2):
        faults.append([x, f"=1/A{row}"])
    return book


def main() -> None:
    make_book().save(FOLDER / "openpyxl.xlsx")
    with tempfile.TemporaryDirectory() as scratch:
        for kind in ("xlsx", "xls", "ods"):
            profile = f"-env:UserInstallation=file://{scratch}/profile"
            convert = ["--headless", "--convert-to", kind, "--outdir", scratch]
            subprocess.run(["soffice", profile, *convert, FOLDER / "openpyxl.xlsx"], check=True)
            made = Path(scratch, f"openpyxl.{kind}")
            (FOLDER / f"libreoffice.{kind}").write_bytes(made.read_bytes())


if __name__ == "__main__":
    main()
