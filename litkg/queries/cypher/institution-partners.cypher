// Likely partners: the institutions that publish most on this one's five most distinctive keywords
MATCH (:Institution {id: $institution})<-[:PART_OF*0..8]-(part)-[:PUBLISHED]->(p)
WHERE part.id STARTS WITH 'lki_' AND p.id STARTS WITH 'lkp_'
WITH DISTINCT p
MATCH (p)-[a:HAS_KEYWORD|PREDICTED_KEYWORD]->(k)
WITH k, a.probability AS probability WHERE coalesce(probability, 1.0) >= $min_probability
WITH k, count(*) AS own, count(probability) AS own_predicted ORDER BY own DESC SKIP 0
WHERE k.id STARTS WITH 'lkk_'
WITH k, k.id AS topic, own, own_predicted ORDER BY own DESC, topic LIMIT 100
WITH k, topic, own, own_predicted, COUNT { MATCH (k)<-[:HAS_KEYWORD]-() } AS degree
// A keyword is of use if someone else has it too, but not everyone.
WHERE degree > own - own_predicted AND degree <= $max_papers
WITH k, topic, own = own_predicted AS guess, own * own / (degree + 10.0) AS weight ORDER BY weight DESC, topic LIMIT 5
MATCH (k)<-[b:HAS_KEYWORD|PREDICTED_KEYWORD]-(q)
WITH topic, guess, q, b.probability AS other
WHERE coalesce(other, 1.0) >= $min_probability AND q.id STARTS WITH 'lkp_'
WITH topic, q, q.id AS paper, CASE WHEN NOT guess AND other IS NULL THEN q.id END AS by_facts
MATCH (q)<-[:PUBLISHED]-(unit)
WITH unit, collect({topic: topic, paper: paper, by_facts: by_facts}) AS hits
MATCH (unit)-[:PART_OF*0..8]->(top:Institution)
WHERE unit = top OR unit.id STARTS WITH 'lki_'
UNWIND hits AS hit
WITH top, count(DISTINCT hit.topic) AS topics, count(DISTINCT hit.paper) AS papers, count(DISTINCT hit.by_facts) AS sure
ORDER BY topics DESC, papers DESC SKIP 0
WHERE top.id STARTS WITH 'lki_' AND NOT EXISTS { MATCH (top)-[:PART_OF]->(above) WHERE above.id STARTS WITH 'lki_' }
  AND NOT EXISTS { MATCH (:Institution {id: $institution})-[:PART_OF*0..8]->(line:Institution) WHERE line.id = top.id }
RETURN top.id AS institution_id, top.name AS institution, topics, papers, papers - sure AS predicted
ORDER BY topics DESC, papers DESC, institution_id LIMIT $limit
