// Authors with the most papers on a keyword
// include topic-papers
WITH p, way
MATCH (p)<-[:WROTE]-(a)
WITH a, count(*) AS papers, count(CASE WHEN way > 2 THEN 1 END) AS predicted ORDER BY papers DESC SKIP 0
WHERE a.id STARTS WITH 'lka_'
WITH a, a.id AS author_id, papers, predicted ORDER BY papers DESC, author_id LIMIT $limit
RETURN author_id, a.name AS author, papers, predicted
ORDER BY papers DESC, author_id
