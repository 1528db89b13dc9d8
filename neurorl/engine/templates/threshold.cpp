{# USES_VARIABLES { N } #}
{# Takes the place of Brian2's template, whose branch for each neuron cannot be vectorised. This one marks
   all neurons first, and then looks for marks eight at a time. The events and their order are the same. #}
{% extends 'common_group.cpp' %}
{% block maincode %}
    {% set events = get_array_name(eventspace_variable) %}
    const int _vectorisation_idx = -1;
    {{scalar_code|autoindent}}

    const int _N = N, _words = (_N + 7) / 8;
    static std::vector<uint64_t> _storage(_words);
    uint8_t* _marks = (uint8_t*) _storage.data();
    for(int _idx=0; _idx<_N; _idx++)
    {
        const size_t _vectorisation_idx = _idx;
        {{vector_code|autoindent}}
        _marks[_idx] = _cond != 0;
    }
    int _count = 0;
    for(int _first=0; _first<_words; _first += 8)
    {
        uint64_t _bits = 0;  // one for each of 64 neurons; the product gathers the low bits of eight bytes
        for(int _k=0; _k<8 && _first + _k<_words; _k++)
            _bits |= (_storage[_first + _k] * 0x0102040810204080ULL >> 56) << 8*_k;
        for(; _bits; _bits &= _bits - 1)
        {
            const int _idx = 8*_first + __builtin_ctzll(_bits);
            {{events}}[_count++] = _idx;
            {% if _uses_refractory %}
            {{not_refractory}}[_idx] = false;
            {{lastspike}}[_idx] = {{t}};
            {% endif %}
        }
    }
    {{events}}[N] = _count;
{% endblock %}

{% block after_code %}
{{get_array_name(eventspace_variable)}}[N] = 0;
{% endblock %}
