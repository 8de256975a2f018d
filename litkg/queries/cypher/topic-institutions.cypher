// Institutions with the most papers on a keyword, their parts counted in
// include topic-papers
WITH p, {paper: p.id, guess: CASE WHEN way > 2 THEN p.id END} AS hit
MATCH (p)<-[:PUBLISHED]-(unit)
WITH unit, collect(hit) AS hits WHERE unit.id STARTS WITH 'lki_'
MATCH (unit)-[:PART_OF*0..8]->(top:Institution)
UNWIND hits AS hit
WITH top, count(DISTINCT hit.paper) AS papers, count(DISTINCT hit.guess) AS predicted ORDER BY papers DESC SKIP 0
WHERE top.id STARTS WITH 'lki_' AND NOT EXISTS { MATCH (top)-[:PART_OF]->(above) WHERE above.id STARTS WITH 'lki_' }
RETURN top.id AS institution_id, top.name AS institution, papers, predicted
ORDER BY papers DESC, institution_id LIMIT $limit
