// The keywords most often on the same paper as this one
// include topic-papers
WITH p, way
MATCH (p)-[b:HAS_KEYWORD|PREDICTED_KEYWORD]->(other)
WITH other, way, b.probability AS probability WHERE coalesce(probability, 1.0) >= $min_probability
WITH other, count(*) AS papers, count(CASE WHEN way > 2 OR probability IS NOT NULL THEN 1 END) AS predicted
ORDER BY papers DESC SKIP 0
WHERE other.id STARTS WITH 'lkk_' AND NOT other.id IN $synonyms
RETURN other.id AS keyword_id, other.name AS keyword, papers, predicted
ORDER BY papers DESC, keyword_id LIMIT $limit
