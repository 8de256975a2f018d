// The keywords most often on the same paper as this one
MATCH (:Keyword {id: $keyword})<-[a:HAS_KEYWORD|PREDICTED_KEYWORD]-(p)
WHERE coalesce(a.probability, 1.0) >= $min_probability AND p.id STARTS WITH 'lkp_'
WITH p, a.probability AS own
MATCH (p)-[b:HAS_KEYWORD|PREDICTED_KEYWORD]->(k)
WITH k, own, b.probability AS other WHERE coalesce(other, 1.0) >= $min_probability
WITH k, count(*) AS papers, count(coalesce(own, other)) AS predicted ORDER BY papers DESC SKIP 0
WHERE k.id STARTS WITH 'lkk_' AND k.id <> $keyword
RETURN k.id AS keyword_id, k.name AS keyword, papers, predicted
ORDER BY papers DESC, keyword_id LIMIT $limit
