// Papers whose title has every one of some words, Chinese too, closest first
CALL db.index.fulltext.queryNodes('litkg_paper_title', $lucene) YIELD node AS p
WHERE p.id STARTS WITH 'lkp_' AND all(pattern IN $patterns WHERE toLower(p.title) =~ pattern)
WITH p LIMIT $limit
OPTIONAL MATCH (p)-[e:HAS_KEYWORD|PREDICTED_KEYWORD]->(k)
WITH p, e.probability AS probability,
     coalesce(e.probability, 1.0) >= $min_probability AND k.id STARTS WITH 'lkk_' AS counts
RETURN p.id AS paper_id, p.title AS title, p.year AS year,
       count(CASE WHEN counts THEN 1 END) AS keywords, count(CASE WHEN counts THEN probability END) AS predicted
ORDER BY size(title), paper_id
