% Whole numbers: their bits and their quotients. Bits are taken apart in float64.

function y = bitand(a, b)
y = bit_by_bit_(@and, a, b);
end

function y = bitor(a, b)
y = bit_by_bit_(@or, a, b);
end

function y = bitxor(a, b)
y = bit_by_bit_(@xor, a, b);
end

% Bits that leave the type are lost. Floating point counts as 64 bits without a sign.
function y = bitshift(a, places)
check_bits_(a, class(a));
places = double(places);
if any(places ~= floor(places), 'all')
    error('bitshift shifts by a whole number of places.');
end
span = 2 ^ (64 - 56 * isa(a, 'uint8') - 32 * isa(a, 'int32'));
y = floor(double(a) .* 2 .^ max(min(places, 64), -64));
y = y - span * fix(y * (1 / span));
if isa(a, 'int32') || isa(a, 'int64')
    y = y - span * ((y >= span / 2) - (y < -span / 2));
end
y = with_class_of_(y, a, 0);
end

function y = with_class_of_(y, a, b)
if islogical(a) && islogical(b)
    y = y ~= 0;
else
    y = cast(y, common_class_(a, b));
end
end

function name = common_class_(a, b)
if isinteger(a) && isinteger(b) && ~isa(a, class(b))
    error('Integers of two types, %s and %s, cannot be combined.', class(a), class(b));
elseif isinteger(b) || islogical(a) || (isa(a, 'double') && ~islogical(b))
    name = class(b);
else
    name = class(a);
end
end

function check_bits_(x, name)
if ~isreal(x)
    error('Operations on bits need real values.');
elseif isa(x, 'uint8') || isa(x, 'int32') || islogical(x)
    return
end
least = 0;
most = 2 ^ 53 - 1;
if strcmp(name, 'uint8') || strcmp(name, 'int32')
    least = double(intmin(name));
    most = double(intmax(name));
elseif strcmp(name, 'int64')
    least = -most;
end
x = double(x);
if any(x ~= floor(x) | x < least | x > most, 'all')
    error('Operations on bits take whole numbers from %d to %d here.', least, most);
end
end

% A negative number has all its higher bits set. Doubling keeps each step exact, where a long sum
% would be allowed the errors of any order.
function y = bit_by_bit_(combine, a, b)
name = common_class_(a, b);
check_bits_(a, name);
check_bits_(b, name);
count = 53 - 45 * strcmp(name, 'uint8') - 22 * strcmp(name, 'int32') - 52 * strcmp(name, 'logical');
y = 0 - combine(a < 0, b < 0);
for k = count - 1:-1:0
    y = 2 * y + combine(has_bit_(double(a), k), has_bit_(double(b), k));
end
y = with_class_of_(y, a, b);
end

function y = has_bit_(x, k)
y = floor(x * 2 ^ -k) ~= 2 * floor(x * 2 ^ (-k - 1));
end

% An int64 goes by its remainder, since float64 would lose its last digits.
function q = idivide(a, b, way)
if nargin < 3
    way = 'fix';
end
if ~isinteger(a) && ~isinteger(b)
    error('idivide needs an integer type for one of its arguments.');
end
name = common_class_(a, b);
is_up = strcmp(way, 'ceil');
is_down = strcmp(way, 'floor');
if strcmp(way, 'round')
    q = a ./ b;
elseif ~(is_up || is_down || strcmp(way, 'fix'))
    error('idivide rounds by ''fix'', ''floor'', ''ceil'' or ''round''.');
elseif strcmp(name, 'int64')
    if (isfloat(a) && any(a ~= floor(a), 'all')) || (isfloat(b) && any(b ~= floor(b), 'all'))
        error('idivide of int64 takes whole numbers.');
    end
    r = rem(int64(a), int64(b));
    is_negative = (r < 0) ~= (b < 0);
    q = (int64(a) - r) ./ int64(b) + (r ~= 0) .* (is_up * ~is_negative - is_down * is_negative);
elseif is_up
    q = cast(ceil(double(a) ./ double(b)), name);
elseif is_down
    q = cast(floor(double(a) ./ double(b)), name);
else
    q = cast(fix(double(a) ./ double(b)), name);
end
end
