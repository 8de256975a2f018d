// Papers on a keyword, newest first, with those that only enrichment finds
MATCH (:Keyword {id: $keyword})<-[e:HAS_KEYWORD|PREDICTED_KEYWORD]-(p)
WITH p, e, coalesce(p.year, 0) AS newness ORDER BY newness DESC SKIP 0
WHERE coalesce(e.probability, 1.0) >= $min_probability AND p.id STARTS WITH 'lkp_'
WITH p, e, newness, p.id AS paper_id ORDER BY newness DESC, paper_id LIMIT $limit
RETURN paper_id, p.title AS title, p.year AS year,
       e.probability IS NOT NULL AS predicted, e.probability AS probability, e.why AS why
ORDER BY newness DESC, paper_id
