"""Views of a harmonised data set and its flow table."""


def rows(dataset):
    return dataset.visits[["subject", "week", "score"]].to_numpy().tolist()


def excluded(flow):
    return flow[flow["status"] == "excluded"].set_index("reason")["count"].to_dict()


def assert_accounted(flow):
    for (source, unit), ledger in flow[flow["status"] != "added"].groupby(["source", "unit"]):
        counts = ledger.groupby("status")["count"].sum()
        assert counts["read"] == counts.get("excluded", 0) + counts["used"], (source, unit)
