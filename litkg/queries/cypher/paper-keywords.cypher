// A paper's keywords, with the reasons for the predicted ones
MATCH (p:Paper {id: $paper})-[e:HAS_KEYWORD|PREDICTED_KEYWORD]->(k)
WHERE coalesce(e.probability, 1.0) >= $min_probability AND k.id STARTS WITH 'lkk_'
RETURN k.id AS keyword_id, k.name AS keyword, e.source AS source,
       e.probability IS NOT NULL AS predicted, e.probability AS probability, e.why AS why
ORDER BY predicted, coalesce(probability, 1.0) DESC, keyword_id LIMIT $limit
