// Institutions with the most papers on a keyword, their parts counted in
// include topic-papers
WITH p, p.id AS paper, way
MATCH (p)<-[u:PUBLISHED|PREDICTED_PUBLISHED]-(unit)
WITH unit, paper, way, u.probability AS chance WHERE coalesce(chance, 1.0) >= $min_probability
WITH unit, collect({paper: paper, sure: CASE WHEN way <= 2 AND chance IS NULL THEN paper END}) AS hits
WHERE unit.id STARTS WITH 'lki_'
MATCH (unit)-[:PART_OF*0..8]->(top:Institution)
UNWIND hits AS hit
WITH top, count(DISTINCT hit.paper) AS papers, count(DISTINCT hit.sure) AS sure ORDER BY papers DESC SKIP 0
WHERE top.id STARTS WITH 'lki_' AND NOT EXISTS { MATCH (top)-[:PART_OF]->(above) WHERE above.id STARTS WITH 'lki_' }
RETURN top.id AS institution_id, top.name AS institution, papers, papers - sure AS predicted
ORDER BY papers DESC, institution_id LIMIT $limit
