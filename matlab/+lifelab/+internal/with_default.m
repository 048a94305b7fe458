function given = with_default(given, name, default)
% The arguments, with an option added unless it is there.

[value, given] = lifelab.internal.option(given, name, default);
given = [given, {name, value}];
end
