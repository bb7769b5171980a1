% Functions of single cells.

function y = isfinite(x)
y = ~(isnan(x) | isinf(x));
end

% The logarithm may be off by a little, so the powers beside it are checked.
function p = nextpow2(x)
x = abs(x) + (x == 0);
p = round(log(x) / log(2));
p = p + (2 .^ p < x);
end

function y = deg2rad(x)
y = x * (pi / 180);
end

function y = rad2deg(x)
y = x * (180 / pi);
end

function y = polyval(p, x)
if ~isvector(p) && ~isempty(p)
    error('polyval takes a vector of coefficients first.');
end
y = zeros(size(x), 'like', x * sum(p));
for k = 1:numel(p)
    if k > 1
        y = y .* x;
    end
    y = y + p(k);
end
end
