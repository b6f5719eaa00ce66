-- Whether a row that raises an error is reached depends on the plan.
CREATE TABLE note(body TEXT, kind INT);
INSERT INTO note VALUES ('{"a": 1}', 1), ('not JSON', 2);
CREATE INDEX by_kind ON note(kind);
SELECT kind FROM note WHERE json_type(body) = 'object' AND kind = 1;
