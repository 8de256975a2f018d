// The papers of an institution and its parts, newest first, with those that are predicted to be its own
MATCH (:Institution {id: $institution})<-[:PART_OF*0..8]-(part)-[u:PUBLISHED|PREDICTED_PUBLISHED]->(p)
WITH part, p, u.probability AS chance, u.why AS reason
WHERE part.id STARTS WITH 'lki_' AND p.id STARTS WITH 'lkp_' AND coalesce(chance, 1.0) >= $min_probability
WITH p, count(chance) = count(*) AS predicted, max(chance) AS best, min(reason) AS why
WITH p, predicted, best, why, coalesce(p.year, 0) AS newness, p.id AS paper_id ORDER BY newness DESC, paper_id LIMIT $limit
RETURN paper_id, p.title AS title, p.year AS year, predicted, CASE WHEN predicted THEN best END AS probability,
       CASE WHEN predicted THEN why END AS why
ORDER BY newness DESC, paper_id
