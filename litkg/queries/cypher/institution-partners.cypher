// The institutions with which this one, or the topmost above it, is likeliest to publish for the first time
MATCH (:Institution {id: $institution})-[:PART_OF*0..8]->(top:Institution)
WITH DISTINCT top WHERE top.id STARTS WITH 'lki_'
MATCH (top)-[e:PREDICTED_PARTNER|ACCEPTED_PARTNER]->(other)
WITH other, e.probability AS probability, e.why AS why
WHERE coalesce(probability, 1.0) >= $min_probability AND other.id STARTS WITH 'lki_'
RETURN other.id AS institution_id, other.name AS institution, probability IS NOT NULL AS predicted, probability, why
ORDER BY coalesce(probability, 1.0) DESC, institution_id LIMIT $limit
