-- What the proxy saw all builders spend, by local day. It counts towards the daily budget.
CREATE TABLE builder_spending (
  day INTEGER PRIMARY KEY,
  tokens INTEGER NOT NULL
) STRICT;
