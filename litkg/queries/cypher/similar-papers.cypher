// Papers like this one, by the keywords and topics that they share; a rare or surer one counts more
MATCH (:Paper {id: $paper})-[a:HAS_KEYWORD|PREDICTED_KEYWORD|PREDICTED_TOPIC]->(k)
WITH k, a.probability AS chance, a.score AS fit
WHERE k.id STARTS WITH 'lkk_' AND coalesce(chance, 1.0) >= $min_probability AND (fit IS NULL OR fit >= $min_score)
WITH k, max(coalesce(chance, fit, 1.0)) AS own, count(coalesce(chance, fit)) = count(*) AS guess
WITH k, own, guess, COUNT { MATCH (k)<-[:HAS_KEYWORD]-() } AS degree
WHERE degree <= $max_papers
// Whole millionths add up to the same sum in any order, so that ties are ties on both stores.
WITH k, guess, 1000000 * own / sqrt(degree + 1.0) AS weight
MATCH (k)<-[b:HAS_KEYWORD|PREDICTED_KEYWORD|PREDICTED_TOPIC]-(p)
WITH p, k, guess, weight, b.probability AS chance, b.score AS fit
WHERE coalesce(chance, 1.0) >= $min_probability AND (fit IS NULL OR fit >= $min_score)
WITH p, k, guess, floor(max(weight * coalesce(chance, fit, 1.0))) AS part, count(coalesce(chance, fit)) AS guesses
WITH p, sum(part) AS total, count(*) AS shared, count(CASE WHEN guess OR guesses > 0 THEN 1 END) AS predicted
// One shared keyword may be a general one, such as "case study". Two seldom meet by chance.
WITH p, CASE WHEN shared = 1 THEN floor(total / 2) ELSE total END AS points, shared, predicted
ORDER BY points DESC SKIP 0
WHERE p.id STARTS WITH 'lkp_' AND p.id <> $paper
WITH p, p.id AS paper_id, points, shared, predicted ORDER BY points DESC, paper_id LIMIT $limit
RETURN paper_id, p.title AS title, p.year AS year, points / 1000000 AS score, shared, predicted
ORDER BY score DESC, paper_id
