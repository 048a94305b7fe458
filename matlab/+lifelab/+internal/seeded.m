function given = seeded(given)
% The arguments, with a seed from the language's own generator unless they have one. So rng makes a result repeatable.

if isempty(lifelab.internal.option(given, 'seed', []))
    given = lifelab.internal.with_default(given, 'seed', randi(1e9));
end
end
