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

% Past 170 it is Inf.
function y = factorial(n)
if any(n < 0 | n ~= floor(n), 'all')
    error('factorial takes whole numbers, 0 or more.');
end
y = ones(size(n), 'like', n);
for k = 2:min(max(n(:)), 171)
    y = y .* choose(n >= k, k, 1);
end
end

function y = sec(x)
y = 1 ./ cos(x);
end

function y = csc(x)
y = 1 ./ sin(x);
end

function y = cot(x)
y = 1 ./ tan(x);
end

function y = sech(x)
y = 1 ./ cosh(x);
end

function y = csch(x)
y = 1 ./ sinh(x);
end

function y = coth(x)
y = 1 ./ tanh(x);
end

% Half turns are taken off exactly, so that each multiple of 180 gives 0.
function y = sind(x)
halves = round(x / 180);
y = sin(deg2rad(x - 180 * halves)) .* (1 - 2 * mod(halves, 2)) + 0;
end

function y = cosd(x)
y = sind(90 - abs(x));
end

function y = tand(x)
y = sind(x) ./ cosd(x);
end
