// Authors with the most papers on a keyword
MATCH (:Keyword {id: $keyword})<-[e:HAS_KEYWORD|PREDICTED_KEYWORD]-(p)
WHERE coalesce(e.probability, 1.0) >= $min_probability AND p.id STARTS WITH 'lkp_'
WITH p, e.probability AS probability
MATCH (p)<-[:WROTE]-(a)
WITH a, count(*) AS papers, count(probability) AS predicted ORDER BY papers DESC SKIP 0
WHERE a.id STARTS WITH 'lka_'
WITH a, a.id AS author_id, papers, predicted ORDER BY papers DESC, author_id LIMIT $limit
RETURN author_id, a.name AS author, papers, predicted
ORDER BY papers DESC, author_id
