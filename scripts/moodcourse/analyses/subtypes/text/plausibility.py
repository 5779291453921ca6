"""Set the built-in survey's results beside the figures that the paper prints."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from moodcourse.analyses.subtypes.text.findings import of_survey, span
from moodcourse.reporting import document
from moodcourse.reporting.formats import number, percent
from moodcourse.reporting.tables import Tables


def beside_published(published: Mapping[str, Any], name: str, tables: Tables) -> document.Exhibit:
    own = {key: of_survey(rows, name) if "dataset" in rows else rows for key, rows in tables.items()}
    remark = (
        "Ours are apparent ones, as the paper's are. The simulation spreads risk as the paper's shrunken ratios do, "
        "so its risks lie closer together."
    )
    return document.beside_published([published["paper"]], ["Figure"], _rows(published, own), remark)


def _rows(published: Mapping[str, Any], tables: Tables) -> Iterator[list[str]]:
    def pairs(ours: str, key: str, theirs: str) -> Iterator[tuple[Any, Any]]:
        for row in tables[ours].itertuples():
            if getattr(row, key) in published[theirs]:
                yield row, published[theirs][getattr(row, key)]

    yield ["Respondents", f"{tables['groups']['n'].sum():,}", f"{published['analysed']:,}"]
    for row, share in pairs("groups", "label", "shares"):
        yield [f"Share at {row.label}", percent(row.share, 1), percent(share, 1)]
    yield ["Spearman correlations", span(tables["correlations"]["spearman"]), span(pd.Series(published["spearman"]))]
    yield ["Factor loadings", span(tables["loadings"]["loading"]), span(pd.Series(published["loadings"]))]
    aucs = tables["auc"].query("marker == 'groups'").groupby("outcome")["auc"].mean()
    for row, theirs in pairs("outcomes", "outcome", "outcomes"):
        yield [f"{row.outcome}: eligible", f"{row.n:,}", f"{theirs['n']:,}"]
        yield [f"{row.outcome}: mean", percent(row.mean, 1), percent(theirs["mean"], 1)]
        yield [f"{row.outcome}: AUC", number(aucs[row.outcome]), number(theirs["auc"])]
    for row, theirs in pairs("screening", "label", "screening"):
        yield [f"{row.label}: RR against all others", number(row.rr_vs_others, 1), number(theirs["rr_vs_others"], 1)]
        yield [f"{row.label}: RR against low risk", number(row.rr_vs_low, 1), number(theirs["rr_vs_low"], 1)]
        yield [f"{row.label}: sensitivity", percent(row.sensitivity), percent(theirs["sensitivity"])]
    for row, v in pairs("symptoms", "term", "cramers_v"):
        yield [f"{row.term}: Cramér's V", number(row.cramers_v), number(v)]
