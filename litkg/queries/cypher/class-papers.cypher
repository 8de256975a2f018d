// Papers under a class and its subclasses, newest first
MATCH (:Concept {id: $class})<-[:SUBCLASS_OF*0..16]-(c)
WITH DISTINCT c WHERE c.id STARTS WITH 'lkc_'
MATCH (c)<-[e:INSTANCE_OF|PREDICTED_CLASS]-(p)
WITH p, e, coalesce(p.year, 0) AS newness ORDER BY newness DESC SKIP 0
WHERE coalesce(e.probability, 1.0) >= $min_probability AND p.id STARTS WITH 'lkp_'
WITH newness, p, count(e.probability) = count(*) AS predicted, max(e.probability) AS best
WITH newness, p, predicted, best, p.id AS paper_id ORDER BY newness DESC, paper_id LIMIT $limit
RETURN paper_id, p.title AS title, p.year AS year, predicted, CASE WHEN predicted THEN best END AS probability
ORDER BY newness DESC, paper_id
