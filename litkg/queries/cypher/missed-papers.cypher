// Only the papers that a search by authors' keywords misses, most probable first
MATCH (:Keyword {id: $keyword})<-[e:PREDICTED_KEYWORD]-(p)
WITH p, e, e.probability AS probability ORDER BY probability DESC SKIP 0
WHERE probability >= $min_probability AND p.id STARTS WITH 'lkp_'
WITH p, e, probability, p.id AS paper_id ORDER BY probability DESC, paper_id LIMIT $limit
RETURN paper_id, p.title AS title, p.year AS year, true AS predicted, probability, e.why AS why
ORDER BY probability DESC, paper_id
