// Papers like this one, by the keywords that they share; a rare or surer keyword counts more
MATCH (:Paper {id: $paper})-[a:HAS_KEYWORD|PREDICTED_KEYWORD]->(k)
WHERE coalesce(a.probability, 1.0) >= $min_probability AND k.id STARTS WITH 'lkk_'
WITH k, a.probability AS own, COUNT { MATCH (k)<-[:HAS_KEYWORD]-() } AS degree
WHERE degree <= $max_papers
// Whole millionths add up to the same sum in any order, so that ties are ties on both stores.
WITH k, own, 1000000 * coalesce(own, 1.0) / sqrt(degree + 1.0) AS weight
MATCH (k)<-[b:HAS_KEYWORD|PREDICTED_KEYWORD]-(p)
WITH p, own, weight, b.probability AS other WHERE coalesce(other, 1.0) >= $min_probability
WITH p, sum(floor(weight * coalesce(other, 1.0))) AS points, count(*) AS shared, count(coalesce(own, other)) AS predicted
ORDER BY points DESC SKIP 0
WHERE p.id STARTS WITH 'lkp_' AND p.id <> $paper
WITH p, p.id AS paper_id, points, shared, predicted ORDER BY points DESC, paper_id LIMIT $limit
RETURN paper_id, p.title AS title, p.year AS year, points / 1000000 AS score, shared, predicted
ORDER BY score DESC, paper_id
