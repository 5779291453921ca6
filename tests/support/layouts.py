"""One simulated trial, saved in each of the ways that trials arrive. Each function returns its data set's config."""

import numpy as np
import pandas as pd
import pyreadstat

WEEKS = [0, 1, 2, 4, 10]
KEYS = {"scale": "hamd17", "subject": "ID", "arm": "ARM", "control": "placebo", "covariates": ["AGE"]}
LONG = {"time": "WEEK", "score": "HAMD17"}


def simulated_trial(patients=24, seed=1):
    """Every planned visit, with a blank score where it did not take place."""
    random = np.random.default_rng(seed)
    people = pd.DataFrame({"ID": 1495 + np.arange(patients), "AGE": random.integers(36, 130, patients) / 2})
    people["ARM"] = np.resize(["Placebo", "Drug"], patients)
    trial = people.merge(pd.DataFrame({"WEEK": WEEKS}), how="cross")
    level, slope = np.repeat(random.normal([24, -1.4], [3, 0.6], (patients, 2)), len(WEEKS), axis=0).T
    scores = np.clip(level + slope * trial["WEEK"] + random.normal(0, 2, len(trial)), 0, 52).round()
    scores[3], scores[4] = 12.5, 0
    return trial.assign(
        HAMD17=scores.mask((random.random(len(trial)) < 0.15) & (trial["WEEK"] > 0) & (trial.index > 4))
    )


def _long(path, **keys):
    return KEYS | {"visits": {"path": str(path)} | LONG | keys}


def csv(trial, folder):
    trial.to_csv(folder / "trial.csv", index=False)
    return _long(folder / "trial.csv")


def semicolons(trial, folder):
    options = {"sep": ";", "decimal": ",", "encoding": "utf-8-sig", "lineterminator": "\r\n", "na_rep": "."}
    trial.to_csv(folder / "trial.csv", index=False, **options)
    return _long(folder / "trial.csv")


def excel(trial, folder):
    with pd.ExcelWriter(folder / "trial.xlsx", engine="openpyxl") as book:
        pd.DataFrame({"About": ["Simulated"]}).to_excel(book, sheet_name="Notes")
        trial.to_excel(book, sheet_name="Scores", index=False, startrow=3, startcol=1, na_rep="ND")
        book.sheets["Scores"]["B2"] = "Trial 7, final"
    return _long(folder / "trial.xlsx")


def wide_excel(trial, folder):
    wide = trial.pivot(index=["ID", "ARM", "AGE"], columns="WEEK", values="HAMD17").add_prefix("HAMD17 week ")
    wide.reset_index().to_excel(folder / "trial.xlsx", index=False)
    return KEYS | {"visits": {"path": str(folder / "trial.xlsx"), "wide": dict(zip(wide, WEEKS, strict=True))}}


def spss(trial, folder):
    labels = {"WEEK": {week: f"Visit {len(WEEKS) - at}" for at, week in enumerate(WEEKS)}}
    options = {"missing_ranges": {"HAMD17": [44]}, "variable_value_labels": labels}
    pyreadstat.write_sav(trial.fillna(44), str(folder / "trial.sav"), **options)
    return _long(folder / "trial.sav")


def stata(trial, folder):
    scores = trial["HAMD17"].astype(object).where(trial["HAMD17"].notna(), "a")
    pyreadstat.write_dta(trial.assign(HAMD17=scores), str(folder / "trial.dta"), missing_user_values={"HAMD17": ["a"]})
    return _long(folder / "trial.dta")


def xpt(trial, folder):
    pyreadstat.write_xport(trial, str(folder / "trial.xpt"), file_format_version=5)
    return _long(folder / "trial.xpt")


def parquet(trial, folder):
    trial.astype({"ARM": "category", "AGE": "float32", "ID": "Int64"}).to_parquet(folder / "trial.parquet")
    return _long(folder / "trial.parquet")


def _cdisc(trial, folder, visits, **keys):
    people = (
        trial.drop_duplicates("ID")[["ID", "ARM", "AGE"]].rename(columns={"ID": "USUBJID"}).astype({"USUBJID": str})
    )
    pyreadstat.write_xport(people, str(folder / "people.xpt"), file_format_version=5)
    pyreadstat.write_xport(visits.assign(USUBJID=trial["ID"]), str(folder / "scores.xpt"), file_format_version=5)
    files = {"visits": {"path": str(folder / "scores.xpt")} | keys, "subjects": {"path": str(folder / "people.xpt")}}
    return KEYS | {"subject": "USUBJID"} | files


def adam(trial, folder):
    totals = pd.DataFrame({"ADY": trial["WEEK"] * 7 + 1, "AVISITN": trial["WEEK"].rank(method="dense")}).assign(
        PARAMCD="HAMD17T",
        PARAM="HAMD-17 total",
        AVAL=trial["HAMD17"].ffill(),
        DTYPE=np.where(trial["HAMD17"].isna(), "LOCF", ""),
        ABLFL=np.where(trial["WEEK"] == 0, "Y", ""),
        ANL01FL="Y",
    )
    screening = totals[totals["ADY"] == 1].assign(ADY=-7, AVAL=30.0, ABLFL="")
    visits = pd.concat([totals, screening, totals.assign(PARAMCD="HAMD01", PARAM="Item 1", AVAL=2.0)])
    return _cdisc(trial, folder, visits, time="ADY", score="AVAL", where={"PARAMCD": "HAMD17T"})


def sdtm(trial, folder):
    status = np.where(trial["HAMD17"].isna(), "NOT DONE", "")
    totals = pd.DataFrame({"QSDY": trial["WEEK"] * 7 + 1, "QSSTRESN": trial["HAMD17"].fillna(0), "QSSTAT": status})
    items = totals.assign(QSTESTCD="HAMD101", QSTEST="Item 1", QSSTRESN=2.0)
    visits = pd.concat([items, totals.assign(QSTESTCD="HAMD118", QSTEST="HAMD-17 total")])
    return _cdisc(trial, folder, visits, time="QSDY", score="QSSTRESN", where={"QSTESTCD": "HAMD118"})


def archive(trial, folder):
    dates = pd.Timestamp("2020-01-13") + pd.to_timedelta(trial["ID"] % 40 + trial["WEEK"] * 7, "D")
    table = trial.assign(AGE=trial["AGE"] * 12 + trial["WEEK"] // 4, WEEK=dates.dt.strftime("%m/%d/%Y")).fillna(-9)
    table = table.rename(columns={"WEEK": "interview_date"})
    descriptions = pd.DataFrame([{name: f"What {name} means, in words" for name in table}])
    pd.concat([descriptions, table]).to_csv(folder / "hrsd01.txt", sep="\t", index=False, quoting=1)
    keys = {"time": "interview_date", "start": "first_visit", "missing": {"HAMD17": -9}}
    return _long(folder / "hrsd01.txt", **keys) | {"age_in_months": "AGE"}


def redcap(trial, folder):
    events = {f"week_{week}_arm_1" if week else "baseline_arm_1": week for week in WEEKS}
    table = trial.assign(redcap_event_name=trial["WEEK"].map({week: name for name, week in events.items()}))
    table.loc[table["WEEK"] > 0, ["ARM", "AGE"]] = None
    forms = table[["ID", "redcap_event_name"]].assign(redcap_repeat_instrument="adverse_events")
    pd.concat([table.drop(columns="WEEK"), forms]).sort_values("redcap_event_name").to_csv(
        folder / "r.csv", index=False
    )
    return _long(folder / "r.csv", time="redcap_event_name", time_values=events)


LAYOUTS = [csv, semicolons, excel, wide_excel, spss, stata, xpt, parquet, adam, sdtm, archive, redcap]
