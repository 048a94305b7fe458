function given = seeded(given)
% The arguments, with a seed from the language's own generator unless they have one. So rng makes a result repeatable.

if isempty(option(given, 'seed', []))
    given = with_default(given, 'seed', randi(1e9));
end
end
