// The keywords on most papers of an institution and its parts
MATCH (:Institution {id: $institution})<-[:PART_OF*0..8]-(part)-[u:PUBLISHED|PREDICTED_PUBLISHED]->(p)
WITH part, p, u.probability AS chance
WHERE part.id STARTS WITH 'lki_' AND p.id STARTS WITH 'lkp_' AND coalesce(chance, 1.0) >= $min_probability
WITH p, count(chance) = count(*) AS guess
MATCH (p)-[e:HAS_KEYWORD|PREDICTED_KEYWORD]->(k)
WITH k, guess, e.probability AS probability WHERE coalesce(probability, 1.0) >= $min_probability
WITH k, count(*) AS papers, count(CASE WHEN guess OR probability IS NOT NULL THEN 1 END) AS predicted
ORDER BY papers DESC SKIP 0
WHERE k.id STARTS WITH 'lkk_'
RETURN k.id AS keyword_id, k.name AS keyword, papers, predicted
ORDER BY papers DESC, keyword_id LIMIT $limit
