-- Keeps sqlite3 busy with :rows rows: inserts, an index, a join and a sort.
CREATE TABLE items AS
	WITH RECURSIVE ids(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM ids WHERE id < :rows)
	SELECT id, abs(random()) % :rows AS parent, hex(randomblob(12)) AS name FROM ids;
CREATE INDEX by_id ON items(id);
SELECT substr(b.name, 1, 2), count(*), count(DISTINCT a.name)
	FROM items a JOIN items b ON a.parent = b.id GROUP BY 1 ORDER BY 2;
