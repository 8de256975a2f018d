// The topmost institutions with which this one and its parts have published most
MATCH (:Institution {id: $institution})<-[:PART_OF*0..8]-(part)-[:PUBLISHED]->(p)
WHERE part.id STARTS WITH 'lki_' AND p.id STARTS WITH 'lkp_'
WITH DISTINCT p
MATCH (p)<-[:PUBLISHED]-(unit)
WITH unit, collect({paper: p.id, year: p.year}) AS hits WHERE unit.id STARTS WITH 'lki_'
MATCH (unit)-[:PART_OF*0..8]->(top:Institution)
UNWIND hits AS hit
WITH top, min(hit.year) AS since, max(hit.year) AS latest, count(DISTINCT hit.paper) AS papers
ORDER BY papers DESC SKIP 0
WHERE top.id STARTS WITH 'lki_' AND NOT EXISTS { MATCH (top)-[:PART_OF]->(above) WHERE above.id STARTS WITH 'lki_' }
  AND NOT EXISTS { MATCH (:Institution {id: $institution})-[:PART_OF*0..8]->(line:Institution) WHERE line.id = top.id }
RETURN top.id AS institution_id, top.name AS institution, papers, since, latest
ORDER BY papers DESC, institution_id LIMIT $limit
